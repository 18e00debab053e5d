const IDS = Array.from({ length: 50 }, (_, id) => id);

export default async function Page({ searchParams }) {
  const { q } = await searchParams;
  return (
    <ul>
      {IDS.map((id) => (
        <li key={id}>{`${q} ${id}`}</li>
      ))}
    </ul>
  );
}
