"""The methods. Each is a folder with a `model` module, whose class follows protocol.py, and a `training` module."""
