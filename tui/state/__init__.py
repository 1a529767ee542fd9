"""The parts of `AppState`: playback, the document, the autosave and the render state. No widgets."""
