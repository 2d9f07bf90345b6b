"""Who is in the class, and under which id: ``students.json`` in the course folder."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace as changed

from course import CourseError
from course.folder import REGISTER, Course, replace
from course.platforms import Entry
from course.roster import KEYS, fold, letters, spelling

#: The column that a platform's ids come from. Moodle's numbers change with each assignment.
OWN_KEY = {"canvas": "id", "moodle": "name", "blackboard": "username", "gradescope": "email"}
TEAMS = "If this is a team, name it in a column Group of the roster, beside each member"


@dataclass
class Person:
    #: The name and keys from the roster, or else from the first download.
    fields: dict[str, str] = field(default_factory=dict)
    enrolled: bool = False
    #: Whatever else a download or a merged student called them.
    aliases: list[str] = field(default_factory=list)
    #: Their id on each platform, as its downloads gave it.
    accounts: dict[str, str] = field(default_factory=dict)
    #: For each assignment, the CSV's columns ``late`` and ``handed in``.
    work: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.fields.get("name", "")

    def called(self, id: str) -> str:
        return id if self.name in ("", id) else f"{self.name} ({id})"


class Register:
    """Everyone in the grade book is here too. Nothing is written until ``save``."""

    def __init__(self, course: Course) -> None:
        self.course, stored = course, course.register()
        self.people = {id: Person(**person) for id, person in stored.get("students", {}).items()}
        self.platform: str | None = stored.get("platform")
        self.headings: list[str] = stored.get("headings", [])
        self.due: dict[str, str] = stored.get("due", {})
        #: For each assignment, what the platform marks it out of.
        self.points: dict[str, float] = stored.get("points", {})
        #: For each assignment, why each label in its downloads was not graded.
        self.unmatched: dict[str, dict[str, str]] = stored.get("unmatched", {})
        #: For each of those labels, what would show in a later download that it is settled.
        self.clues: dict[str, dict[str, list[str]]] = stored.get("clues", {})
        with course.database() as db:
            for (student,) in db.execute("SELECT id FROM student"):
                self.people.setdefault(student, Person())

    def save(self) -> None:
        keys = "platform", "headings", "points", "due", "unmatched", "clues"
        stored = {key: getattr(self, key) for key in keys}
        stored["students"] = {id: asdict(person) for id, person in sorted(self.people.items())}
        replace(self.course.root / REGISTER, json.dumps(stored, indent=1) + "\n")

    def find(self, text: str) -> str | None:
        """The student whom an instructor means by an id, a name or an address."""
        if text in self.people:
            return text
        entry = Entry(text.removeprefix("'"))  # as the CSV may show it
        (hits,) = _match([entry], self.people)
        if len(hits) > 1:
            raise CourseError(f"{text} could be {' or '.join(hits)}: give one of these ids.")
        return hits[0] if hits else None

    def knows(self, label: str) -> bool:
        """Whether a file of this name would go to a student who is already here."""
        if enrolled := self._enrolled():
            return bool(_match([Entry(label)], enrolled)[0])
        return any(label in (id, *person.aliases) for id, person in self.people.items())

    def _enrolled(self) -> dict[str, Person]:
        return {id: person for id, person in self.people.items() if person.enrolled}

    def enrol(
        self, rows: Sequence[dict[str, str]], entries: Sequence[Entry], platform: str | None
    ) -> None:
        """Make these rows the class. Whoever has an id keeps it."""
        new = {f"\0{index}": Person(row, enrolled=True) for index, row in enumerate(rows)}
        old = sorted(self.people.items(), key=lambda item: not item[1].enrolled)
        known = [
            Entry(id, person.name, {k: person.fields[k] for k in KEYS[:-1] if k in person.fields})
            for id, person in old
        ]
        for entry, (_, person) in zip(known, old, strict=True):
            if "participant" in person.fields and not (entry.name or entry.keys):  # marked blind
                entry.name, entry.keys = (
                    "Participant",
                    {"participant": person.fields["participant"]},
                )
        taken: dict[str, str] = {}
        for (id, person), hits in zip(old, _match(known, new), strict=True):
            hits = hits or [
                h for found in _match([*map(Entry, person.aliases)], new) for h in found
            ]
            person.enrolled = len(set(hits)) == 1 and taken.setdefault(hits[0], id) == id
            if person.enrolled:
                person.fields = new[hits[0]].fields
        labels = {
            hits[0]: entry.label
            for entry, hits in zip(entries, _match(entries, new), strict=True)
            if len(hits) == 1 and platform != "moodle"
        }
        counts = Counter(fold(value) for row in rows for value in set(row.values()))
        kinds = OWN_KEY.get(platform or "", ""), *KEYS[:-1], "name"
        for row, person in new.items():
            if row not in taken:
                values = [person.fields[kind] for kind in kinds if kind in person.fields]
                own = [value for value in values if counts[fold(value)] == 1]
                wanted = labels.get(row) or [*own, *values, "student"][0]
                self.people[self._free(wanted)] = person

    def identify(self, entries: list[Entry], platform: str | None) -> list[list[str]]:
        """The students whom each entry could be. Without a roster, a stranger becomes a student.

        A team's entry is replaced, in the list, by one for each member.
        """
        if enrolled := self._enrolled():
            entries[:] = _readings(entries, enrolled)
            matched = zip(entries, _match(entries, enrolled), strict=True)
            shares = [share for entry, hits in matched for share in _shares(entry, hits, enrolled)]
            entries[:], found = [entry for entry, _ in shares], [hits for _, hits in shares]
        else:
            names = Counter(spelling(entry.name) for entry in entries)
            found = [[self._admit(e, platform, names[spelling(e.name)] > 1)] for e in entries]
        for entry, hits in zip(entries, found, strict=True):
            if platform and len(hits) == 1 and entry.keys:  # a team's label is no member's
                person = self.people[hits[0]]
                person.accounts[platform] = entry.label
                if entry.label not in (hits[0], *person.aliases):
                    person.aliases.append(entry.label)
        return found

    def _admit(self, entry: Entry, platform: str | None, namesake: bool) -> str:
        called = {alias: id for id, person in self.people.items() for alias in person.aliases}
        id = entry.label if entry.label in self.people else called.get(entry.label)
        if id is None and platform == "moodle":
            same = [
                id
                for id, person in self.people.items()
                if spelling(entry.name) in map(spelling, (id, person.name, *person.aliases))
            ]
            if namesake or len(same) > 1:
                entry.notes.append("Another student has this name, so the id is not a lasting one.")
            else:
                id = same[0] if same else self._free(entry.name)
        id = id or (self._free(entry.label) if platform else entry.label)
        person = self.people.setdefault(id, Person())
        person.fields = entry.keys | ({"name": entry.name} if entry.name else {}) | person.fields
        return id

    def _free(self, wanted: str) -> str:
        id = usable(wanted)
        while id.casefold() in map(str.casefold, self.people):
            id += "_"
        return id


def usable(id: str) -> str:
    """An id names a folder, so it cannot be a path."""
    plain = re.sub(r"^\.|[/\\\x00-\x1f]", "_", unicodedata.normalize("NFC", id).strip())
    return plain.encode("utf-8", "replace")[:200].decode("utf-8", "ignore") or "unnamed"


def _bears(name: str, person: Person) -> bool:
    """Whether a name in a download has every part of this person's, in whatever order."""
    parts = re.findall(r"[^\s,]+", person.name)
    return bool(parts) and all(letters(part) in letters(name) for part in parts)


def _members(entry: Entry, people: Mapping[str, Person]) -> tuple[str, list[str]]:
    """The roster's team that an entry names, and its members. A cell may list several teams."""
    for name in filter(letters, entry.team_names):
        teams, wanted = defaultdict(list), letters(name)
        for id, person in people.items():
            cell = person.fields.get("group", "")
            for team in {cell, *map(str.strip, cell.split(","))}:
                if letters(team) == wanted:
                    teams[team.casefold()].append(id)
        if len(teams) == 1:  # "Team 1.1" and "Team 11" are one name to Canvas
            return name, teams.popitem()[1]
    return "", []


def _readings(entries: Sequence[Entry], people: Mapping[str, Person]) -> list[Entry]:
    """Of two readings of Canvas's file names, the one that the roster bears out."""

    def support(readings: Sequence[Entry]) -> Iterator[int]:
        for own, hits in zip(readings, _match(readings, people), strict=True):
            named = (_bears(own.name, people[id]) or id in _members(own, people)[1] for id in hits)
            yield bool(hits) + any(named)

    others, chosen = [entry.other or entry for entry in entries], []
    for entry, other, a, b in zip(entries, others, support(entries), support(others), strict=True):
        if a == b > 0 and len(entry.name) < len(other.name):
            entry.why = f"it could be from the id {entry.label} or {other.label}. {TEAMS}"
        chosen.append(other if b > a else entry)
    return chosen


def _shares(
    entry: Entry, hits: list[str], people: Mapping[str, Person]
) -> list[tuple[Entry, list[str]]]:
    """A team's work for each of its members, or else the entry with whoever it matches."""
    if entry.why:
        return [(entry, [])]
    team, members = _members(entry, people)
    if "id" in entry.keys and len(hits) == 1:  # Canvas gives one member's id
        if hits[0] not in members:
            members = []
            if entry.name and people[hits[0]].name and not _bears(entry.name, people[hits[0]]):
                entry.why = f"it went to {hits[0]} alone, but is named {entry.name}. {TEAMS}"
    elif members and hits and hits != members:
        if entry.keys.get("participant", "-") != people[hits[0]].fields.get("participant"):
            entry.why = f"it could be the team {team}, or {' or '.join(hits)}"
            return [(entry, [])]
        members = []
    elif entry.team_names and not (hits or members):
        entry.why = f"nobody on the roster matches. {TEAMS}"
    notes = [*entry.notes, f"Handed in by the team {team}, of {len(members)}."]
    share = changed(entry, keys={}, notes=notes, team=team)
    return [(share, [id]) for id in members] or [(entry, hits)]


def _match(entries: Sequence[Entry], people: Mapping[str, Person]) -> list[list[str]]:
    """For each entry, the people with its key, or else its label, or else its whole name.

    A name counts only where no key could, and only if no other entry has it.
    """
    index: dict[tuple[str, str], list[str]] = defaultdict(list)
    for id, person in people.items():
        marks = {(kind, fold(person.fields[kind])) for kind in KEYS if kind in person.fields}
        marks |= {("any", value) for kind, value in marks if kind != "participant"}
        marks |= {("label", fold(label)) for label in (id, *person.aliases)}
        words, group = person.name.split(), person.fields.get("group", "")
        marks |= {("name", letters(person.name)), ("name", spelling(person.name))}
        # Older Moodles give each member of a team a folder, as "Team A-Ada Byron".
        marks |= {("name", letters(group) + spelling(person.name))}
        # Canvas writes the family name first.
        marks |= {("turned", letters("".join(words[n:] + words[:n]))) for n in range(len(words))}
        for mark in marks:
            index[mark].append(id)
    # Moodle's numbers hold for one assignment, and mean nothing in another column.
    columns = {kind for kind, _ in index} - {"participant"}
    own = columns | {"participant"}

    def first_of(*marks: tuple[str, str]) -> list[str]:
        return next((index[mark] for mark in marks if mark[1] and mark in index), [])

    keyed = [
        first_of(*((k if k in own else "any", fold(v)) for k, v in entry.keys.items()))
        for entry in entries
    ]
    for at, entry in enumerate(entries):  # Moodle's number may be a group's: the name must agree
        if "participant" in entry.keys and entry.name != "Participant":
            keyed[at] = [id for id in keyed[at] if _bears(entry.name, people[id])]
    names = Counter(spelling(entry.name) for entry in entries)
    found = []
    for entry, hits in zip(entries, keyed, strict=True):
        label, name = fold(entry.label), spelling(entry.name)
        hits = hits or first_of(("label", label))
        if not entry.keys:
            named = first_of(("name", name or spelling(label)))
            if not hits or (len(named) > 1 and hits[0] in named and not first_of(("any", label))):
                hits = first_of(("any", label)) or named  # an id that is a shared name is no key
        elif not (hits or any(keyed) or columns & entry.keys.keys()) and names[name] == 1:
            hits = first_of(("name", name), ("turned", name if "id" in entry.keys else ""))
        found.append(hits)
    return found
