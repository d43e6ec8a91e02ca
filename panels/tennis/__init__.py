"""The Agents > Tennis panels."""
