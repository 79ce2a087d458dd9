"""Scoring one coding against another: matching, scores, agreement, protocols, significance."""
