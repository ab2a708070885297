"""Progress `bars`, and one `model` of a report, which is drawn as `text` or as a `page`."""
