// SPDX-License-Identifier: MIT
void order(uchar *a, uchar *b)
{
	uchar low = min(*a, *b);
	*b = max(*a, *b);
	*a = low;
}

/* The median of 3x3 grey pixels, by half of a selection sort. The border is copied. */
kernel void median(global uchar *out, global const uchar *in, int w, int h)
{
	int x = get_global_id(0), y = get_global_id(1);
	if (x >= w || y >= h)
		return;
	if (x == 0 || y == 0 || x == w - 1 || y == h - 1) {
		out[y * w + x] = in[y * w + x];
		return;
	}
	uchar window[9];
	int count = 0;
	for (int dy = -1; dy <= 1; dy++)
		for (int dx = -1; dx <= 1; dx++)
			window[count++] = in[(y + dy) * w + x + dx];
	for (int i = 0; i < 5; i++)
		for (int j = i + 1; j < 9; j++)
			order(&window[i], &window[j]);
	out[y * w + x] = window[4];
}
