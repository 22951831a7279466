"""What a bearing's geometry says about its vibration."""
