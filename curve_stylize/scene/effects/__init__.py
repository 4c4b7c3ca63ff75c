"""Draw-on and boil, which play without the extension."""
