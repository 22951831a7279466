"""Named methods: features, a model and a training recipe under one name."""
