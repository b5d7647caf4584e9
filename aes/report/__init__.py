"""The teacher's report and the students' feedback sheets."""
