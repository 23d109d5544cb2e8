"""A Griffe extension. `@takes` adds a function's keywords at import, so its source lacks them."""

import inspect

import griffe


class Keywords(griffe.Extension):
    def on_function_instance(self, *, func, **_):
        if not any(str(decorator.value).startswith("takes(") for decorator in func.decorators):
            return
        live = griffe.dynamic_import(func.path)
        helps = dict(line.split(": ", 1) for line in live.__doc__.splitlines() if ": " in line)
        rows = [
            f"| `{name}` | {_default(keyword)} | {helps[name]} |"
            for name, keyword in inspect.signature(live).parameters.items()
            if name not in func.parameters
        ]
        own = func.docstring.value if func.docstring else ""
        table = ["| In `**options` | Default | Meaning |", "|---|---|---|", *rows]
        func.docstring = griffe.Docstring("\n".join([own, "", *table]), parent=func)


def _default(keyword):
    return "" if keyword.default is None else f"`{keyword.default!r}`"
