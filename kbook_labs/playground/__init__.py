"""The lab of the playground."""
