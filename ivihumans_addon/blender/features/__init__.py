"""The features, one to a folder: crowds, story, whiteboard, tennis and the rest."""
