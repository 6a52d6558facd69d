"""Link tables and web archives: importing them, and cutting networks from them."""
