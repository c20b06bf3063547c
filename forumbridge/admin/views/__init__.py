"""The pages. A view reads a form, calls the game and renders a template."""
