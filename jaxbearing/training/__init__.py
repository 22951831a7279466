"""The one training loop, batched over runs and sharded over devices."""
