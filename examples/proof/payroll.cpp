// Finding: strided_access. Array: staff.
// A pay review reads one field of each large record. The cure keeps that field in its own array.
#include <algorithm>
#include <array>
#include <vector>

#include "proof.h"

struct Employee {
    std::array<char, 120> name, address;
    int32_t grade, salary;
    std::array<int32_t, 18> leave;
};

static int32_t salary_of(const Employee &employee)
{
    return employee.salary; // cause
}

#ifdef CURED
static int32_t salary_of(int32_t salary)
{
    return salary;
}
#endif

template <class Record> SEPARATE static long levy(const std::vector<Record> &staff, int32_t ceiling)
{
    long total = 0;
    for (const Record &record : staff)                 // cause
        total += std::min(salary_of(record), ceiling); // cause
    return total;
}

SEPARATE static double pension_fund(double paid_in)
{
    double fund = 0;
    for (int day = 0; day < 90000; day++)
        fund = fund * (0.9999 + 0.0002 * random_fraction()) + paid_in;
    return fund;
}

int main(int argc, char **argv)
{
    const int proposals = rounds(argc, argv, 2400);
    std::vector<Employee> staff(300000); // array
    for (Employee &employee : staff)
        employee.salary = 20000 + (int32_t)random_below(70000);
#ifdef CURED
    std::vector<int32_t> records(staff.size());
    for (size_t i = 0; i < staff.size(); i++)
        records[i] = salary_of(staff[i]);
#else
    const std::vector<Employee> &records = staff;
#endif
    double total = 0;
    for (int proposal = 0; proposal < proposals; proposal++)
        total += pension_fund(1e-12 * (double)levy(records, 40000 + proposal % 500 * 80));
    printf("%.6f\n", total / proposals);
}
