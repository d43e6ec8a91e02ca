"""Any humanoid armature as a body: mapping its bones, fitting the skeleton, and retargeting."""
