This is no shader.
