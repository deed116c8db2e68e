"""The nominal schema, the encoded table that members work on, encoders, noise and zoning."""
