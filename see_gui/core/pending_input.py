"""Text that is still being typed counts before anything is saved, closed, committed or written out."""

from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QAbstractSpinBox, QWidget

from see_gui.core.document import Document


def document_of(widget: QWidget | None) -> Document | None:
    while widget is not None:
        if isinstance(document := getattr(widget, "document", None), Document):
            return document
        widget = widget.parentWidget()
    return None


def finish_typing(widget: QWidget) -> bool:
    """In the widget's whole window. False if the project refused the text, and has said why."""
    # PySide keeps whatever findChildren finds for as long as the widget that was searched, and the window stays.
    window = getattr(widget.window(), "workspace", widget.window())
    if window is None:
        return True
    document, refusals = document_of(widget), list[str]()

    def note(message: str) -> None:
        refusals.append(message)

    if document:
        document.refused.connect(note)
    for view in window.findChildren(QAbstractItemView):
        if view.state() == QAbstractItemView.State.EditingState and (
            editor := view.indexWidget(view.currentIndex())
        ):
            view.commitData(editor)
            view.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
    for box in window.findChildren(QAbstractSpinBox):
        if box.lineEdit().isModified():
            box.interpretText()
    if document:
        document.refused.disconnect(note)
    return not refusals
