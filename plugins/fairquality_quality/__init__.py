"""Data quality in the style of ISO/IEC 25024."""

from fairquality_quality.rules import attribute_completeness, semantic_consistency

__all__ = ["attribute_completeness", "semantic_consistency"]
