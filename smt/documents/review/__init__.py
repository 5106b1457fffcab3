"""What a reviewer needs: how far each segment can be trusted, in tables, pages and notes."""
