"""The panes. Each draws a RenderState into a cell buffer, and none depends on another."""
