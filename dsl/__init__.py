"""Text in, checked rules out.

Text flows through `source`, `blocks`, `parser` (giving `syntax`), `modules`, `changes` and
`checker` (giving `checked`). Every pass reports through `diagnostics`.
"""
