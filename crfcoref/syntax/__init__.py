"""The front end: from text to tokens, sentences, tags, trees and named entities."""
