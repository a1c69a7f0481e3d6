"""The shape of SciPy's results."""

from typing import Any


class Record(dict[str, Any]):
    """A dict whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no {name}; the keys are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return list(self)
