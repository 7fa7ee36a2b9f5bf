"""A contract for import-linter, whose own ones cannot tell one part of an external package from another."""

from importlinter import Contract, ContractCheck, fields, output


class NoScreen(Contract):
    """Of Qt, the modules in `package` import only QtCore."""

    package = fields.StringField()

    def check(self, graph, verbose):
        faults = [
            f"{module}: {found['line_contents']}"
            for module in sorted(graph.find_descendants(self.package))
            for library in ("PySide6", "pyqtgraph", "qtawesome")
            for found in graph.get_import_details(importer=module, imported=library)
            if not found["line_contents"].startswith("from PySide6.QtCore import")
        ]
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)
