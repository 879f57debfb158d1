"""Tests movenext on random programs and on broken input. See docs/testing.md."""
