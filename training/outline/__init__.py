"""The outline head: masks from a teacher, crops of them, and a head fitted on the frozen trunk."""
