<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:media="http://search.yahoo.com/mrss/">
<channel>
  <title>{{ title }}</title>
  <link>{{ url }}</link>
  <description>{{ description or title }}</description>
  <atom:link rel="self" type="application/rss+xml" href="{{ page_url(page=page if page > 1 else none) }}"/>
  {% if has_more %}
  <atom:link rel="next" type="application/rss+xml" href="{{ page_url(page=page + 1) }}"/>
  {% endif %}
  <itunes:author>{{ author }}</itunes:author>
  <itunes:type>{{ "serial" if is_serial else "episodic" }}</itunes:type>
  {% if not is_listed %}
  <itunes:block>Yes</itunes:block>
  {% endif %}
  {% if image_url %}
  <image><url>{{ image_url }}</url><title>{{ title }}</title><link>{{ url }}</link></image>
  <itunes:image href="{{ image_url }}"/>
  {% endif %}
  {% for item in items %}
  <item>
    <title>{{ item.video.title or "Untitled" }}</title>
    <link>{{ item.url }}</link>
    <guid isPermaLink="false">{{ item.video.id }}</guid>
    <pubDate>{{ item.date }}</pubDate>
    <description>{{ item.html|forceescape }}</description>
    <enclosure url="{{ item.enclosure.url }}" type="{{ item.enclosure.type }}" length="{{ item.enclosure.length }}"/>
    {% if item.video.duration %}
    <itunes:duration>{{ item.video.duration|round|int }}</itunes:duration>
    {% endif %}
    {% if is_serial %}
    <itunes:episode>{{ skipped + loop.index }}</itunes:episode>
    {% endif %}
    {% if item.poster_url %}
    <itunes:image href="{{ item.poster_url }}"/>
    <media:thumbnail url="{{ item.poster_url }}"/>
    {% endif %}
  </item>
  {% endfor %}
</channel>
</rss>
