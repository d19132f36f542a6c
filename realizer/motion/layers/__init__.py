"""The layers of motion. Each is a function that changes a clip in place; `realizer.motion.animate` lists them."""
