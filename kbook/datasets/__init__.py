"""Seeded synthetic problems, the book's running example, and a reader's own table."""

from kbook.datasets._examples import breast_cancer, breast_cancer_table, one_useful_group, rings
from kbook.datasets._load import load
from kbook.datasets._table import Coding as Coding, Encoding as Encoding, Problem, Table

__all__ = ["load", "Table", "breast_cancer", "breast_cancer_table"]
__all__ += ["rings", "one_useful_group", "Problem"]
