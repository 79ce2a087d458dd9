"""Fine-tuning: settings, examples, and the resumable loop."""
