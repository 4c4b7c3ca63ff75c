"""Reading and writing Blender's own data, in bulk."""
