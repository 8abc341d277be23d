"""Reading a page as a browser would."""

from html.parser import HTMLParser


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append({"tag": tag, **dict(attrs)})

    def handle_data(self, data):
        self.text += data

    def find(self, **attributes):
        return [element for element in self.elements if attributes.items() <= element.items()]

    def values(self, attribute):
        return [element[attribute] for element in self.elements if attribute in element]
