"""The Help menu and its dialog: the current game's rules, the method, the variants, the charts and the shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser

from desktop.shell.window import MainWindow
from desktop.ui.theme import appearance, pixels
from desktop.ui.widgets import Action, describe, row, tool_button
from mcts.engine import Parameters, formula, resolve, variants_of
from mcts.schema import fields
from mcts.system.locations import resource


def help_file(name: str) -> str:
    """Return the Markdown text of a page in resources/help."""
    return resource(f"help/{name}.md").read_text(encoding="utf-8")


def rules(window: MainWindow) -> str:
    """Return the page with the current game's rules and levels, as Markdown."""
    spec = window.tab.spec
    levels = "\n".join(f"- **{level.name}.** {level.help}" for level in spec.levels)
    return f"# {spec.title}\n\n{spec.rules}\n\n## Levels\n\n{levels}"


def variants(window: MainWindow) -> str:
    """Return the page that lists the current game's variants and how each differs from UCT, as Markdown."""
    spec = window.tab.spec
    uct = resolve(spec).to_dict()
    titles = {field.name: field.title for field in fields(Parameters)}
    parts = [
        f"# Variants\n\nA variant is a named set of parameters. These are their values for {spec.title}."
    ]
    for name, variant in variants_of(spec).items():
        parameters = resolve(spec, name)
        differences = [
            f"{titles[key]}: {value}" for key, value in parameters.to_dict().items() if value != uct[key]
        ]
        lines = [f"## {variant.title}\n\n{variant.help}\n", f"- score = {formula(parameters)}"]
        if differences:
            lines.append(f"- {'; '.join(differences)}")
        lines.append(f"- In commands and files: `{name}`")
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def parameters(window: MainWindow) -> str:
    """Return the page that describes every parameter of the search, as Markdown."""
    lines = [
        "# Parameters\n\nYou can change these on the Parameters page, under the charts. Changes apply at once."
    ]
    group = ""
    for field in fields(Parameters):
        if field.group != group:
            group = field.group
            lines.append(f"\n## {group}\n")
        lines.append(f"- **{field.title}.** {field.help}")
    return "\n".join(lines)


def shortcuts(window: MainWindow) -> str:
    """Return the page that lists the shortcuts of all the menus' commands, as Markdown."""
    keys = {}
    for menu in window.menus.values():
        for action in (*menu.actions(), *menu.findChildren(QAction)):
            if not action.shortcut().isEmpty():
                key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                keys[key] = action.text().replace("&", "").rstrip("…")
    table = "\n".join(f"| {key} | {command} |" for key, command in keys.items())
    return f"{help_file('keyboard')}\n| Keys | Command |\n|---|---|\n{table}"


TOPICS: dict[str, Callable[[MainWindow], str]] = {
    "Rules of this game": rules,
    "Getting started": lambda window: help_file("start"),
    "How MCTS works": lambda window: help_file("mcts"),
    "Reading the charts": lambda window: help_file("charts"),
    "Stepping through": lambda window: help_file("stepping"),
    "Hex connections": lambda window: help_file("connections"),
    "Variants": variants,
    "Parameters": parameters,
    "Keyboard shortcuts": shortcuts,
}
SHORTCUTS = {"Rules of this game": "Shift+F1", "Getting started": "F1"}


class HelpDialog(QDialog):
    """A list of topics beside the text of the selected one. The text follows the visible tab's game."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.setWindowTitle("MCTS Lab help")
        self.topics = describe(QListWidget(), "Topics", "Choose a topic")
        self.topics.setObjectName("topics")
        self.topics.addItems(list(TOPICS))
        self.page = describe(QTextBrowser(openLinks=False), "Help text", "")
        self.page.setObjectName("page")
        layout = row(self.topics, self.page, spacing=8)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        self.resize(860, 600)
        self.topics.currentRowChanged.connect(self._show)
        window.tab_changed.connect(self._show)
        appearance.changed.connect(self._show)

    def show_topic(self, topic: str) -> None:
        """Show the dialog at one of the `TOPICS`."""
        self.topics.setCurrentRow(list(TOPICS).index(topic))
        self.show()
        self.activateWindow()

    def _show(self) -> None:
        self.topics.setFixedWidth(pixels() * 15)
        document = self.page.document()
        markdown = QTextDocument.MarkdownFeature  # HTML is off, since a plug-in supplies its own rules text
        document.setMarkdown(
            TOPICS[self.topics.currentItem().text()](self._window),
            markdown.MarkdownDialectGitHub | markdown.MarkdownNoHTML,
        )
        document.setIndentWidth(20)
        _add_spacing(document)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)


def _add_spacing(document: QTextDocument) -> None:
    """Add space between lines, paragraphs and table cells. Qt applies no style sheet to Markdown."""
    changes = QTextCursor(document)
    changes.beginEditBlock()  # otherwise the page is laid out again after every change
    block = document.begin()
    while block.isValid():
        cursor, block_format = QTextCursor(block), block.blockFormat()
        if table := cursor.currentTable():
            frame = table.format()
            frame.setBorder(0)
            frame.setBorderCollapse(False)
            frame.setCellPadding(4)
            table.setFormat(frame)
        else:
            block_format.setLineHeight(125, 1)  # per cent
            block_format.setTopMargin(16 if block_format.headingLevel() > 1 else 0)
            block_format.setBottomMargin(4 if block.textList() else 8)
            cursor.setBlockFormat(block_format)
        block = block.next()
    changes.endEditBlock()


def show_help(window: MainWindow, topic: str) -> None:
    """Show a topic in the window's help dialog, which is created on first use."""
    (window.findChild(HelpDialog) or HelpDialog(window)).show_topic(topic)


def install(window: MainWindow) -> None:
    """Add the topics to the Help menu, and the Rules button to the top of the window."""
    for topic in TOPICS:
        action = Action(
            window,
            topic,
            f"Help: {topic.lower()}",
            partial(show_help, window, topic),
            shortcut=SHORTCUTS.get(topic, ""),
        )
        window.menus["Help"].addAction(action)
    topic = "Rules of this game"
    show = partial(show_help, window, topic)
    action = Action(window, "Rules", f"{topic} ({SHORTCUTS[topic]})", show, icon="book-open-variant")
    window.top_right.addWidget(tool_button(action, flat=True))
