//! What one viewer sees of a world. Nothing here can change the world.
