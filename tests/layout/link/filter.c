/* The system file places this whole file, which names no section itself. */
const int filter_weights[] = {3, 4};
int filter_gain = 5;
int filter_calls;

int filter(int index);

int filter(int index)
{
    return filter_weights[index] * filter_gain + filter_calls++;
}
