<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for page in range(1, pages + 1) %}
<sitemap><loc>{{ origin }}/sitemap.xml?page={{ page }}</loc></sitemap>
{% endfor %}
</sitemapindex>
