"""The frame around the tabs: the window, its menus and its file commands."""
