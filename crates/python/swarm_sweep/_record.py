"""Answers in the shape of SciPy's results."""

import json
from typing import Any


class Record(dict[str, Any]):
    """A dict whose keys are its attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no {name}; the keys are {', '.join(self)}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __delattr__(self, name: str) -> None:
        getattr(self, name)
        del self[name]

    def __dir__(self) -> list[str]:
        return list(self)


class Answer(Record):
    """The JSON of a command. Printed, it is that command's text."""

    def __init__(self, keys: str, text: str) -> None:
        super().__init__(json.loads(keys))
        vars(self)["_text"] = text

    def __str__(self) -> str:
        return str(self._text)
