"""All that changes the campaign. Tags, forms and imports come through here alike."""
