"""What turns a dream into a coding: target formats, model folders and the models themselves."""
