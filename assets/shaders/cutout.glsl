// The cover of a pixel by a cut-out picture, for alpha to coverage: its edge is sharpened to one pixel. Drops the
// fragment outside the edge, which is all that happens with no multisampling.
float cutout_cover(float alpha, float edge)
{
#ifdef FINE
    float cover = (alpha - edge) / max(fwidth(alpha), 1e-3) + 0.75;
#else
    float cover = 1.0;
#endif
    if (alpha < edge)
        discard;
    return min(cover, 1.0);
}
