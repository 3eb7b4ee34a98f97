// Runs for so many seconds of CPU time in code that is mostly inlined templates.
#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <regex>
#include <sstream>
#include <unordered_map>
#include <vector>

static std::mt19937 dice(1);

static double sort_particles()
{
    std::vector<std::pair<double, int>> particles(20000);
    std::normal_distribution<> place;
    for (auto &particle : particles)
        particle = {place(dice), static_cast<int>(dice() % 8)};
    std::sort(particles.begin(), particles.end());
    std::stable_sort(particles.begin(), particles.end(),
                     [](auto &a, auto &b) { return a.second < b.second; });
    return std::accumulate(particles.begin(), particles.end(), 0.0,
                           [](double sum, auto &each) { return sum + each.first * each.first; });
}

static double count_words()
{
    std::map<std::string, std::unordered_map<unsigned, double>> counts;
    for (int i = 0; i < 5000; i++) {
        std::ostringstream word;
        word << "cell" << dice() % 300;
        counts[word.str()][dice() % 50] += 1;
    }
    static const std::regex even("c[a-z]+[0-9]*[02468]");
    return std::count_if(counts.begin(), counts.end(),
                         [](auto &entry) { return std::regex_match(entry.first, even); });
}

int main(int, char **arguments)
{
    const std::vector<std::function<double()>> phases = {sort_particles, count_words};
    double sum = 0;
    while (std::clock() < std::atof(arguments[1]) * CLOCKS_PER_SEC)
        for (auto &phase : phases)
            sum += phase();
    return sum < 0;
}
