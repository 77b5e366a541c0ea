# The search behind `poolbench tune`.
