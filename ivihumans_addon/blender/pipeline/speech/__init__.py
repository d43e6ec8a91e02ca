"""Speech in Blender: voices, recordings, and the sound and subtitles of a bake."""
