"""Writing files safely: outputs, stored models and caches."""
