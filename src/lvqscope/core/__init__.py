"""What every layer shares: frames, detections, marks, geometry and errors."""
