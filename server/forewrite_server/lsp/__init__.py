"""The wire: framing, the protocol, positions and the items that are sent."""
