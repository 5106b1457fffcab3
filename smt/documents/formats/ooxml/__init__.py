"""Office Open XML (ECMA-376): Word documents and Excel workbooks."""
